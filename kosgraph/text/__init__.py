"""Words, normal forms, stems, languages and label matching."""
