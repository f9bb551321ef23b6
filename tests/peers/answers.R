# Answers questions with R's forecast package. Each line of the input is a question's name, then
# period, horizon, level, test and the series; each line of the output is that answer's numbers.
suppressMessages(library(forecast))

bounds <- function(found) c(found$mean, found$lower, found$upper)

# The M4 competition's seasonal adjustment: a 90% test of the autocorrelation at the period, then
# classical multiplicative indices.
adjusted <- function(y, h, method) {
  m <- frequency(y)
  n <- length(y)
  indices <- rep(1, n + h)
  if (m > 1 && n >= 3 * m) {
    r <- acf(y, plot = FALSE)$acf[-1]
    if (isTRUE(abs(r[m]) > 1.645 * sqrt((1 + 2 * sum(r[seq_len(m - 1)]^2)) / n))) {
      indices <- rep_len(decompose(y, "multiplicative")$figure, n + h)
    }
  }
  as.numeric(method(as.numeric(y) / indices[seq_len(n)], h)) * indices[n + seq_len(h)]
}

by_ses <- function(x, h) ses(x, h = h)$mean
by_holt <- function(x, h) holt(x, h = h)$mean
by_damped <- function(x, h) holt(x, h = h, damped = TRUE)$mean
by_theta <- function(x, h) {
  t <- seq_along(x)
  line <- lm(x ~ t)
  ahead <- predict(line, data.frame(t = length(x) + seq_len(h)))
  pmax(0, (ahead + by_ses(2 * x - fitted(line), h)) / 2)
}

# One row for each origin that has all its actuals in the last `test` points.
walk <- function(y, method, h, test) {
  errors <- as.matrix(tsCV(y, method, h = h, initial = length(y) - test - 1))
  errors[(length(y) - test):(length(y) - h), , drop = FALSE]
}
with_drift <- function(y, h) rwf(y, h = h, drift = TRUE)

answer <- function(name, y, h, level, test) {
  switch(name,
    naive = bounds(naive(y, h, level = level)),
    seasonal_naive = bounds(snaive(y, h, level = level)),
    drift = bounds(rwf(y, h, drift = TRUE, level = level)),
    expanding_mean = bounds(meanf(y, h, level = level)),
    trend = bounds(forecast(tslm(y ~ trend), h = h, level = level)),
    # What croston() forecasts with; the function itself also refits at every point.
    croston = forecast:::croston2(y, h, nofits = TRUE),
    naive2 = adjusted(y, h, function(x, h) rep(x[length(x)], h)),
    ses = adjusted(y, h, by_ses),
    holt = adjusted(y, h, by_holt),
    damped = adjusted(y, h, by_damped),
    theta = adjusted(y, h, by_theta),
    ses_sse = sum(residuals(ses(y))^2),
    holt_sse = sum(residuals(holt(y))^2),
    damped_sse = sum(residuals(holt(y, damped = TRUE))^2),
    walk = t(walk(y, with_drift, h, test)),
    accuracy = {
      train <- head(y, -test)
      found <- accuracy(rwf(train, test, drift = TRUE), tail(y, test))
      found[2, c("ME", "RMSE", "MAE", "MPE", "MAPE", "MASE", "Theil's U")]
    },
    diebold_mariano = {
      found <- dm.test(diff(y), y[-1] - mean(y), h = h, varestimator = "bartlett")
      c(found$statistic, found$p.value)
    },
    ljung_box = {
      found <- Box.test(diff(y), lag = h, type = "Ljung-Box")
      c(found$statistic, found$p.value)
    }
  )
}

for (words in strsplit(readLines("stdin"), " ")) {
  numbers <- as.numeric(words[-1])
  y <- ts(numbers[-(1:4)], frequency = numbers[1])
  cat(sprintf("%.17g", answer(words[1], y, numbers[2], numbers[3], numbers[4])), "\n")
}
