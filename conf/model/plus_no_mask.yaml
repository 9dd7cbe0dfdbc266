defaults: [classifier_gain_plus]
mask_input: false
