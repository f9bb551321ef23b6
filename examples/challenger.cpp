// A C++ class behind the vtable. No exception may cross into the library.
#include <basecast.h>

#include <cmath>
#include <cstdio>
#include <exception>
#include <memory>
#include <random>
#include <vector>

namespace {

// y[t] = phi * y[t-1], with phi by least squares.
class Autoregression {
  public:
    void fit(const double *history, int64_t length) {
        double products = 0;
        double squares = 0;
        for (int64_t t = 1; t < length; t++) {
            products += history[t] * history[t - 1];
            squares += history[t - 1] * history[t - 1];
        }
        phi = products / squares;
        update(history, length);
    }
    void update(const double *values, int64_t count) {
        last = values[count - 1];
    }
    void predict(int64_t steps, double *points) const {
        for (int64_t s = 0; s < steps; s++) {
            points[s] = last * std::pow(phi, static_cast<double>(s + 1));
        }
    }

  private:
    double phi = 0;
    double last = 0;
};

template <class Call> basecast_status guarded(basecast_error *error, Call call) noexcept {
    try {
        call();
        return BASECAST_OK;
    } catch (const std::exception &failure) {
        (void)std::snprintf(error->message, sizeof error->message, "%s", failure.what());
    } catch (...) {
        error->message[0] = '\0';
    }
    return BASECAST_FAILED;
}

template <class Model> basecast_model model_of(const char *name) {
    basecast_model model{};
    model.size = sizeof model;
    model.flags = BASECAST_MODEL_THREAD_SAFE;
    model.name = name;
    model.create = [](void *, void **state, basecast_error *error) {
        return guarded(error, [=] { *state = new Model; });
    };
    model.destroy = [](void *state) { delete static_cast<Model *>(state); };
    model.fit = [](void *state, const double *history, int64_t length, basecast_error *error) {
        return guarded(error, [=] { static_cast<Model *>(state)->fit(history, length); });
    };
    model.update = [](void *state, const double *values, int64_t count, basecast_error *error) {
        return guarded(error, [=] { static_cast<Model *>(state)->update(values, count); });
    };
    model.predict = [](void *state, int64_t steps, double *points, const double *, int64_t,
                       double *, basecast_error *error) {
        return guarded(error, [=] { static_cast<Model *>(state)->predict(steps, points); });
    };
    return model;
}

} // namespace

int main() {
    std::mt19937 random(1); // NOLINT(cert-msc32-c,cert-msc51-cpp): the same series each time
    std::normal_distribution<double> noise;
    std::vector<double> values(3000);
    for (size_t t = 1; t < values.size(); t++) {
        values[t] = -0.7 * values[t - 1] + noise(random);
    }

    const basecast_model model = model_of<Autoregression>("ar1");
    const basecast_model *models[] = {&model};
    basecast_options options{};
    options.size = sizeof options;
    options.models = models;
    options.model_count = 1;

    basecast_result *made = nullptr;
    basecast_error error{};
    const basecast_status status = basecast_compare(
        values.data(), static_cast<int64_t>(values.size()), &options, &made, &error);
    const std::unique_ptr<basecast_result, decltype(&basecast_result_destroy)> result(
        made, basecast_result_destroy);
    basecast_verdict verdict{};
    verdict.size = sizeof verdict;
    if (status != BASECAST_OK ||
        basecast_result_verdicts(made, &verdict, 1, &error) != BASECAST_OK) {
        (void)std::fprintf(stderr, "%s\n", error.message);
        return 1;
    }
    std::printf("%s: %s, skill %.2f\n", model.name, basecast_verdict_name(verdict.outcome),
                verdict.skill);
    return verdict.outcome == BASECAST_VERDICT_BEATS ? 0 : 1;
}
