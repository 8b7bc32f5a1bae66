"""Print the solution of each .lp or .mps file given. HiGHS cannot share a process with OR-Tools."""

import json
import sys

import highspy

for path in sys.argv[1:]:
    solver = highspy.Highs()
    solver.silent()
    solver.setOptionValue("mip_rel_gap", 0)
    assert solver.readModel(path) == highspy.HighsStatus.kOk
    solver.run()
    assert solver.getModelStatus().name in ("kOptimal", "kInfeasible")
    values = zip(solver.getLp().col_names_, solver.getSolution().col_value, strict=False)
    if solver.getModelStatus().name == "kInfeasible":
        print("null")
        continue
    solution = [[name for name, value in values if value > 0.5], round(solver.getObjectiveValue())]
    print(json.dumps(solution))
