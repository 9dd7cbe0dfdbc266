defaults: [classifier_gain_plus]
members: 1
