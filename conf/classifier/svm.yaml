kind: svm
cost: 2.0  # higher fits the training pairs more closely
least_count: 2  # training pairs that must have a feature
nil_bias: 0.0  # added to nil's margin: lower finds more relations
