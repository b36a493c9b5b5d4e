// The functions that C libraries round differently. These use only operations that IEEE 754 fixes,
// so they give the same bits on every machine. They are good to about 13 digits.
#pragma once

double lz_series_exp(double x);
double lz_series_log(double x);
double lz_series_pow(double base, double exponent);
double lz_series_sin(double x);
double lz_series_cos(double x);
double lz_series_atan2(double y, double x);
