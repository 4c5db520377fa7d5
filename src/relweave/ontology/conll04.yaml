# The classes that each of CoNLL04's relations joins. No other pair needs to be classified.
classes: [Peop, Org, Loc, Other]
relations:
  Kill: {head: Peop, tail: Peop}
  Live_In: {head: Peop, tail: Loc}
  Located_In: {head: Loc, tail: Loc}
  OrgBased_In: {head: Org, tail: Loc}
  Work_For: {head: Peop, tail: Org}
