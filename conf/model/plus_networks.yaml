defaults: [classifier_gain_plus]
splines: false
trees: false
