#pragma once

#include "ndops/ndarray.h"
