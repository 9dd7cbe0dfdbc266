defaults: [classifier_gain_plus]
label_aware: false
