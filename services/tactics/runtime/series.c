#include "tactics/runtime/series.h"

#include <math.h>

static const double pi = 3.141592653589793;
static const double log_of_two = 0.6931471805599453;

double lz_series_exp(double x)
{
    if (!(fabs(x) < 800)) {
        return x < 0 ? 0 : x * INFINITY;
    }
    double twos = round(x / log_of_two);
    double rest = x - twos * log_of_two;
    double sum = 1;
    for (int n = 18; n > 0; n--) {
        sum = 1 + sum * rest / n;
    }
    return ldexp(sum, (int)twos);
}

/// x + x y / 3 + x y^2 / 5 + ...: the inverse of tanh if y is x^2, and of tan if it is -x^2.
static double odd_series(double x, double y)
{
    double sum = 0;
    for (int n = 31; n > 0; n -= 2) {
        sum = 1.0 / n + sum * y;
    }
    return x * sum;
}

double lz_series_log(double x)
{
    if (!(x > 0) || isinf(x)) {
        return x == 0 ? -INFINITY : x > 0 ? x : NAN;
    }
    int twos = 0;
    double fraction = frexp(x, &twos);
    if (fraction < 0.7) {
        fraction *= 2;
        twos--;
    }
    double ratio = (fraction - 1) / (fraction + 1);
    return 2 * odd_series(ratio, ratio * ratio) + twos * log_of_two;
}

double lz_series_pow(double base, double exponent)
{
    if (exponent == 0.5) {
        return sqrt(base);
    }
    if (exponent != floor(exponent) || fabs(exponent) > 1e9) {
        return lz_series_exp(exponent * lz_series_log(base));
    }
    // Whole powers are multiplied out, so that small ones are exact.
    double product = 1;
    for (long left = (long)fabs(exponent); left > 0; left /= 2) {
        product *= left % 2 == 1 ? base : 1;
        base *= base;
    }
    return exponent < 0 ? 1 / product : product;
}

/// The sine of x plus so many right angles.
static double wave(double x, int quarters)
{
    if (!isfinite(x)) {
        return NAN;
    }
    double angle = fmod(x, 2 * pi);
    double nearest = round(angle / (pi / 2));
    double rest = angle - nearest * (pi / 2);
    int quadrant = ((int)nearest + quarters + 8) % 4;
    double sum = 1;
    for (int n = 21 - quadrant % 2; n > 1; n -= 2) {
        sum = 1 - sum * rest * rest / (n * (n - 1));
    }
    sum *= quadrant % 2 == 0 ? rest : 1;
    return quadrant < 2 ? sum : 0 - sum;
}

double lz_series_sin(double x)
{
    return wave(x, 0);
}

double lz_series_cos(double x)
{
    return wave(x, 1);
}

double lz_series_atan2(double y, double x)
{
    double across = fabs(x);
    double up = fabs(y);
    double slope = up == across ? up > 0 : up < across ? up / across : across / up;
    for (int halvings = 0; halvings < 2; halvings++) {
        slope /= 1 + sqrt(1 + slope * slope);
    }
    double angle = 4 * odd_series(slope, -slope * slope);
    angle = up > across ? pi / 2 - angle : angle;
    return copysign(signbit(x) ? pi - angle : angle, y);
}
