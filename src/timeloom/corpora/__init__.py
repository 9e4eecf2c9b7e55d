"""The corpora that training reads, each with its credit and its terms."""

from collections.abc import Callable, Iterator
from pathlib import Path
from typing import NamedTuple

from timeloom.corpora import cat, meantime, prose, stories, tdg, timebank, timeml, timeset, treebank
from timeloom.corpora.labelled import Labelled
from timeloom.corpora.splits import Split

__all__ = ["CORPORA", "Corpus", "Labelled", "Split"]


class Corpus(NamedTuple):
    read: Callable[[Path, Split], Iterator[Labelled]]
    credit: str
    terms: str
    lang: str = "en"

    @property
    def is_open(self) -> bool:
        """Whether its terms allow commercial use."""
        return self.terms.startswith(("CC BY ", "CC BY-SA", "Apache-", "open"))


_RESEARCH = "research only"
_MEANTIME = "MEANTIME (Minard et al. 2016)", "CC BY 4.0"

CORPORA = {
    "tbaq": Corpus(
        timebank.read_tbaq,
        "TimeBank and AQUAINT (Pustejovsky et al. 2006; UzZaman et al. 2013), with links from "
        "MATRES (Ning et al. 2018), TimeBank-Dense (Cassidy et al. 2014), TDDiscourse (Naik et "
        "al. 2019) and NarrativeTime (Rogers et al. 2024)",
        _RESEARCH,
    ),
    "platinum": Corpus(timebank.read_platinum, "TempEval-3 (UzZaman et al. 2013)", _RESEARCH),
    "signals": Corpus(timeml.read_signals, "TimeBank 1.2 (Pustejovsky et al. 2006)", _RESEARCH),
    "silver": Corpus(timeml.read_silver, "TempEval-3 silver (UzZaman et al. 2013)", _RESEARCH),
    "tweets": Corpus(timeml.read_tweets, "Tweets (Zhong et al. 2017)", "none stated"),
    "wikiwars": Corpus(timeml.read_wikiwars, "WikiWars (Mazur and Dale 2010)", "CC BY-SA 3.0"),
    "tdg": Corpus(tdg.read_tdg, "Temporal dependency graphs (Yao et al. 2020)", "none stated"),
    "meantime": Corpus(cat.read_meantime, *_MEANTIME),
    "meantime-timeml": Corpus(meantime.read_as_timeml, *_MEANTIME),
    "eventstoryline": Corpus(
        cat.read_eventstoryline, "EventStoryLine (Caselli and Vossen 2017)", "CC BY 3.0"
    ),
    "timeset": Corpus(timeset.read_timeset, "TimeSET (Hasegawa et al. 2024)", "CC BY 4.0"),
    "ewt": Corpus(treebank.read_ewt, "UD English EWT (Silveira et al. 2014)", "CC BY-SA 4.0"),
    "wikitext": Corpus(
        prose.read_wikitext, "WikiText-2 (Merity et al. 2016)", "CC BY-SA, as Wikipedia's text"
    ),
    "masc": Corpus(prose.read_masc, "MASC (Ide et al.)", "open, commercial use included"),
    "brown": Corpus(prose.read_brown, "Brown (Francis and Kucera)", "non-commercial"),
    "lines": Corpus(treebank.read_lines, "UD Swedish LinES (Ahrenberg)", "CC BY-NC-SA 4.0", "sv"),
    "talbanken": Corpus(
        treebank.read_talbanken, "UD Swedish Talbanken (Nivre, Smith et al.)", "CC BY-SA 4.0", "sv"
    ),
    "sv-pud": Corpus(treebank.read_swedish_pud, "UD Swedish PUD", "CC BY-SA 4.0", "sv"),
    "sv-stories": Corpus(
        stories.read_swedish_stories,
        "Timeloom's Swedish stories (model-written and model-labelled)",
        "Apache-2.0",
        "sv",
    ),
}
