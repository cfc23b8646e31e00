"""Turn words of one language into weighted words of another, with nothing but thesauri.

    learned = translator(graph, thesauri, "ar", "en")            # cached; from `learning`
    lexicon = Lexicon.of(sorted(english_words), "en")            # from `lexicon`
    bridge = Bridge.of(learned, lexicon)                         # from `bridge`; worth keeping
    bridge.translate(arabic_words).weights                       # words × lexicon.stems, 0 to 1

Words are normal forms. `weights @ lexicon.members` is the same over `lexicon.words`.
"""
