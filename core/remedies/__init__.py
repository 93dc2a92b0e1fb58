"""What can be done after an alarm. No remedy knows of another."""

from core.remedies import importance, labelling, prior

REMEDIES = {
    "random": labelling.RANDOM,
    "disputed": labelling.DISPUTED,
    "importance": importance.IMPORTANCE,
    "prior": prior.PRIOR,
}
