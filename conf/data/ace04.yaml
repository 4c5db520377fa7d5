name: ace04
root: null  # your licensed copy
spans: heads  # or extents
subtypes: false  # true labels relations TYPE.SUBTYPE
sources: [nwire, bnews]  # as Jiang & Zhai; null reads all
