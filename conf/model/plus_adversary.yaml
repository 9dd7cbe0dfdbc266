defaults: [classifier_gain_plus]
adversary: 0.1
