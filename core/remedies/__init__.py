"""What can be done after an alarm. No remedy knows of another."""

from core.remedies import alignment, groups, importance, labelling, prior, self_training

REMEDIES = {
    "random": labelling.RANDOM,
    "disputed": labelling.DISPUTED,
    "importance": importance.ESTIMATED,
    "true-weights": importance.TRUE,
    "prior": prior.EM,
    "bbse": prior.BBSE,
    "coral": alignment.CORAL,
    "self-training": self_training.SELF_TRAINING,
    "groups": groups.GROUPS,
}
