// Everything that an op's test file usually needs.
#pragma once

#include <gtest/gtest.h>

#include <cmath>

#include "harness/arrays.h"
#include "harness/calls.h"
#include "harness/samples.h"
#include "ndops/views.h"
