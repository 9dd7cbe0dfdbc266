# R's mice on its defaults, for benchmark_coverage.py: Rscript mice_draws.R DRAWS SAMPLE.csv...
# Beside each sample it writes SAMPLE.mice.csv: the completed tables, and the CPU seconds taken.
suppressMessages(library(mice))
arguments <- commandArgs(trailingOnly = TRUE)
for (path in arguments[-1]) {
  sample <- read.csv(path)
  binary <- vapply(sample, function(cells) all(cells %in% c(0, 1, NA)), TRUE)
  sample[binary] <- lapply(sample[binary], factor)
  used <- system.time(draws <- mice(sample, as.integer(arguments[1]), printFlag = FALSE, seed = 1))
  long <- cbind(complete(draws, "long")[names(sample)], seconds = used[["user.self"]] + used[["sys.self"]])
  out <- sub("csv$", "mice.csv", path)
  write.csv(long, paste0(out, ".part"), row.names = FALSE, quote = FALSE)
  file.rename(paste0(out, ".part"), out)
}
