defaults: [classifier_gain_plus]
added_gaps: false
