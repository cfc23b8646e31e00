from .errors import (
    ConfirmationError as ConfirmationError,
    DatabaseError as DatabaseError,
    InputError as InputError,
    KosgraphError as KosgraphError,
    NotFoundError as NotFoundError,
)
from .indexing.changes.corpus_report import CorpusChange as CorpusChange, CorpusDrop as CorpusDrop
from .indexing.changes.exclusions import Exclusion as Exclusion
from .indexing.changes.vocabulary import VocabularyChange as VocabularyChange
from .loaders.formats.vocabularies import ReadOptions as ReadOptions
from .ontology.checks import (
    CheckCount as CheckCount,
    CheckReport as CheckReport,
    Finding as Finding,
)
from .ontology.diff import Change as Change, VocabularyDiff as VocabularyDiff
from .queries.angles.comparison import (
    Comparison as Comparison,
    ConceptAgreement as ConceptAgreement,
    Differences as Differences,
    PairAngles as PairAngles,
)
from .queries.angles.coordinates import Angle as Angle, AngleMatrix as AngleMatrix, Angles as Angles
from .queries.angles.exemplar_list import Exemplar as Exemplar, ExemplarList as ExemplarList
from .queries.audit.coverage import (
    BranchCoverage as BranchCoverage,
    LanguageCoverage as LanguageCoverage,
)
from .queries.audit.gaps import CandidateTerm as CandidateTerm
from .queries.audit.greedy_labels import GreedyLabel as GreedyLabel
from .queries.audit.links import LinkProposal as LinkProposal, LinkRecovery as LinkRecovery
from .queries.audit.report import Audit as Audit
from .queries.audit.siblings import LooseGroup as LooseGroup
from .queries.audit.usage import AuditedConcept as AuditedConcept
from .queries.browsing.results import (
    Branch as Branch,
    ConceptDetails as ConceptDetails,
    ConceptMapping as ConceptMapping,
    ConceptName as ConceptName,
    ConceptText as ConceptText,
    FoundConcept as FoundConcept,
    FoundConcepts as FoundConcepts,
    Similarity as Similarity,
    Tree as Tree,
)
from .queries.cohesion import Cohesion as Cohesion, Cohesions as Cohesions
from .queries.corpus_summary import CorpusDetails as CorpusDetails, CorpusSummary as CorpusSummary
from .queries.dictionary_lookup import DictionaryEntry as DictionaryEntry, Lookup as Lookup
from .queries.document_details import (
    DocumentDetails as DocumentDetails,
    DocumentMention as DocumentMention,
)
from .queries.qualities.axes import AxisDetails as AxisDetails, AxisSummary as AxisSummary
from .queries.qualities.evaluation import AxisEvaluation as AxisEvaluation, Confusion as Confusion
from .queries.qualities.results import (
    Scores as Scores,
    TextScore as TextScore,
    WordScore as WordScore,
)
from .queries.search.evaluation import Figure as Figure, SearchEvaluation as SearchEvaluation
from .queries.search.evidence import (
    AngleEvidence as AngleEvidence,
    CloseConcept as CloseConcept,
    Evidence as Evidence,
    LabelledConcept as LabelledConcept,
    SharedConcept as SharedConcept,
    WordMatch as WordMatch,
)
from .queries.search.results import (
    ConceptCount as ConceptCount,
    Correction as Correction,
    Hit as Hit,
    Hits as Hits,
    Mark as Mark,
    Ranking as Ranking,
    Run as Run,
    Scored as Scored,
    ScoredPassage as ScoredPassage,
    Snippet as Snippet,
    ValueCount as ValueCount,
)
from .queries.sets.expressions import Concept as Concept, Term as Term
from .queries.sets.extension import Estimate as Estimate, Extension as Extension
from .queries.sets.measures import Matrix as Matrix, Measure as Measure, SharedAtom as SharedAtom
from .queries.sets.nearest import Nearest as Nearest, Neighbour as Neighbour
from .queries.sets.projection import Projection as Projection
from .queries.sets.scope import ScopeOptions as ScopeOptions
from .queries.sets.vectors import DistanceTable as DistanceTable, WeightedSets as WeightedSets
from .queries.sets.wordsim import WordSimilarity as WordSimilarity
from .queries.subjects.evaluation import (
    Band as Band,
    ConceptResult as ConceptResult,
    SubjectEvaluation as SubjectEvaluation,
)
from .queries.subjects.evidence import (
    LabelMatch as LabelMatch,
    PartialMatch as PartialMatch,
    SimilarDocument as SimilarDocument,
    SubjectEvidence as SubjectEvidence,
    TermEvidence as TermEvidence,
)
from .queries.subjects.suggestions import (
    Suggestion as Suggestion,
    SuggestionBatch as SuggestionBatch,
    Suggestions as Suggestions,
)
from .records import Record as Record, Results as Results
from .service.api.angles import AngleExport as AngleExport
from .service.api.axis import Axes as Axes, AxisDrop as AxisDrop
from .service.api.cohesion import SimilarityMatrix as SimilarityMatrix
from .service.api.connection import Connection as Connection, connect as connect
from .service.api.corpus import Corpus as Corpus
from .service.api.database import (
    Backup as Backup,
    Credentials as Credentials,
    Database as Database,
    Restored as Restored,
    Status as Status,
)
from .service.api.dictionary import (
    DictionaryDrop as DictionaryDrop,
    DictionaryHandle as DictionaryHandle,
    DictionaryLoad as DictionaryLoad,
    DictionarySummary as DictionarySummary,
)
from .service.api.distances import DistanceMatrix as DistanceMatrix
from .service.api.sets import NearestEdgeCount as NearestEdgeCount
from .service.api.space import (
    Space as Space,
    SpaceDrop as SpaceDrop,
    SpaceLoad as SpaceLoad,
    SpaceSummary as SpaceSummary,
)
from .service.api.suggest import Suggester as Suggester
from .service.api.vocabulary import (
    Vocabulary as Vocabulary,
    VocabularyDropped as VocabularyDropped,
    VocabularyExport as VocabularyExport,
    VocabularySummary as VocabularySummary,
)
from .service.api.vocabulary_files import (
    check_vocabulary as check_vocabulary,
    diff_vocabularies as diff_vocabularies,
)
from .store.cypher import CypherResult as CypherResult
from .store.documents import Document as Document
