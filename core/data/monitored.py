"""All that watches a model or a table, as it is built from the reference rows."""

from dataclasses import dataclass, field

from core.caching import Bulky, cached_job
from core.classifiers import Classifier
from core.data.judge import Judge, judge_for
from core.data.model import About, Profile, train_on
from core.data.pairs import Pair
from core.data.reading.table import Column
from core.data.sketches import Sketch, sketch
from core.monitoring.deployment import Deployment, deploy
from core.monitoring.settings import Search
from core.progress import Job, Progress, stage


@dataclass(frozen=True, eq=False, kw_only=True)
class Watched(Bulky):
    """A reference table, of which a saved monitor has only sketches."""

    about: Profile
    pair: Pair | None = None
    sketches: dict[str, Sketch] = field(default_factory=dict)

    def reference_column(self, name: str) -> Column:
        return self.pair.reference.column(name) if self.pair else self.sketches[name].column()

    def sketched(self) -> Job[list[Sketch]]:
        if not self.pair:
            return list(self.sketches.values())
        found: list[Sketch] = []
        for name in self.pair.features:
            yield Progress("Summing up the columns", len(found) / len(self.pair.features))
            found.append(sketch(self.reference_column(name)))
        return found


@dataclass(frozen=True, eq=False, kw_only=True)
class Monitored(Watched):
    about: About
    deployment: Deployment
    judge: Judge

    def reference_labels(self) -> Column | None:
        if rows := self.pair and self.pair.reference:
            return self.about.as_column(self.about.truth(rows.table)[rows.places])
        label = self.sketches.get(self.about.classes.column)
        return label.column() if label else None

    def sketched(self) -> Job[list[Sketch]]:
        found = yield from super().sketched()
        label = self.reference_labels() if self.pair else None
        return [*found, sketch(label)] if label else found


@cached_job(2)
def monitor_for(pair: Pair, classifier: Classifier, search: Search, seed: int) -> Job[Monitored]:
    about, reference = yield from stage(train_on(pair, classifier, seed), 0, 0.5)
    deployment = yield from stage(deploy(reference, search), 0.5, 0.75)
    judge = yield from stage(judge_for(pair, classifier, seed), 0.75, 1)
    return Monitored(about=about, pair=pair, deployment=deployment, judge=judge)
