_target_: cgain.methods.reference.logistic.LogisticMethod
