kind: tree_kernel
decay: 0.4  # for each production of a fragment
entity_share: 0.4  # of the entity kernel; 0 is the tree kernel alone
cost: 2.4
nil_bias: 0.0
