# @package _global_
# The features and the cost of a linear model. Give classifier=svm or classifier=maxent with it.
out: runs/sweep-sparse-${data.name}  # fixed, so that the same command resumes
sweep:
  space:
    - features=choice(unigram, bigram, trigram)
    - pruning=choice([], [h1, h4], [h1, h2, h4], [h1, h4, path])
    - classifier.cost=tag(log, interval(0.1, 30))
    - classifier.nil_bias=interval(-0.5, 0.2)
