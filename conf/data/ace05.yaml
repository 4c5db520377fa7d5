name: ace05
root: null  # your licensed copy
spans: heads  # or extents
subtypes: false  # true labels relations TYPE.SUBTYPE
sources: null  # or a list, such as [nw, bn]
