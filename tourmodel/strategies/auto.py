from tourmodel.strategies.table import STRATEGIES


def search(model, job):
    return STRATEGIES["cpsat"].run(model, job)
