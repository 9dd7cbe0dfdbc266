_target_: cgain.methods.logistic.LogisticMethod
