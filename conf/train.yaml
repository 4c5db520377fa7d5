defaults:
  - _self_
  - data: sample
  - encoder: minilm
  - tagger: crf
  - classifier: gnn
  - graphs: all
  - features: trigram
  - gnn: rgcn
  - syntax: builtin
  - trainer: auto
  - logger: csv
  - experiment: null
  - sweep: null
  - override hydra/job_logging: none
  - override hydra/hydra_logging: none

task: null  # joint, entities, relations or syntax; null follows the annotations
ontology: null  # a built-in one, such as metamatrix, or a YAML file; null takes labels as they are
init: null  # a model to start from; default is the shipped one
pairs: shared  # or markers
context: 0  # words in a passage of sentences that the encoder reads together; 0 is each alone
pruning: []  # any of h1, h2, h3, h4, path
seed: 1
folds: null  # cross-validate by document, over train + dev
out: runs/${now:%Y-%m-%d_%H-%M-%S}  # the run folder
overwrite: false
resume: false  # go on with the run in `out`, from its last checkpoint
score_test: true  # false while settings are being chosen

# What every corpus has. A file in data/ adds to it.
data:
  language: en
  symmetric: []  # relation labels without a direction
  mapping: null  # which of the ontology's mappings reads the labels; null finds it
  covers: null  # the labels of which every instance is marked; null is all
  measure: f1  # or macro_f1: what chooses the best epoch
  dev_share: 0.1  # of the training documents, held out where there is no dev split
  train_share: 1.0  # of the training documents, the share that is learnt from
  train_on_dev: false  # train on train + dev, and keep the last epoch
  without_genres: []  # values of meta.genre to keep out of train and dev

# What a graph's nodes carry.
attributes:
  word: true
  pos: true
  phrase: true
  entity_type: true
  subtype: true
  mention_type: true
  stem: false  # a word's first five letters
  dependency: false  # the label of a word's arc to its head
  entity_tag: false  # the label of any mention that a word is in

gnn:
  width: 128
  layers: null  # null follows `features`
  positions: true  # tell each node its distance from the arguments

trainer:
  devices: 1  # processes on this machine; more than one train together
  precision: auto  # fp32, bf16 or fp16; auto is bf16 where it is native, and fp16 on other GPUs
  max_epochs: null  # null follows the corpus's size
  batch_size: null  # sentences; null follows the corpus's size
  batch_tokens: null  # subwords (or words) in a batch, with padding; it lifts the default batch_size
  accumulate_grad_batches: 1  # batches in a step
  workers: null  # processes that build batches; null is none on a CPU, and up to 4 beside a GPU
  learning_rate: 1e-3  # of all but the encoder
  layer_decay: 1.0  # each transformer layer's rate, as a share of that of the layer above
  weight_decay: 0.01
  warmup: 0.1  # share of the steps
  gradient_clip: 5.0
  # With either of these, each batch is read twice.
  adversarial: 0.0  # how far the second pass's input vectors move, as a share of their length
  consistency: 0.0  # the weight of the two passes' disagreement

# A search over many settings, instead of one run.
study:
  name: null
  classifiers: [maxent, svm]  # those that a search with either of them covers

# A search with Optuna, instead of one run. A file in sweep/ gives the space.
sweep:
  space: []  # overrides with choice(...), range(...), interval(...) or tag(log, interval(...))
  trials: 20  # in all, the first with the settings as they are
  workers: 1  # trials at a time in each job
  job: 0  # under a launcher, sweep.job=range(4) has four jobs share the trials
  prune: true

# The heads for task=syntax.
parser:
  width: 160
  label_width: 96
  dropout: 0.1

# relweave writes the run folder itself, so Hydra makes none.
hydra:
  output_subdir: null
  run:
    dir: .
  sweep:
    dir: ${out}
    subdir: .
  help:
    app_name: relweave train
