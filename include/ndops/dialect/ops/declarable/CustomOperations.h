// What a libnd4j op's source includes to get everything, the built-in ops' class names too.
#pragma once

#include "array/ArrayOptions.h"
#include "array/DataTypeUtils.h"
#include "array/NDArray.h"
#include "array/NDArrayFactory.h"
#include "helpers/ConstantShapeHelper.h"
#include "helpers/ShapeBuilders.h"
#include "helpers/ShapeUtils.h"
#include "helpers/shape.h"
#include "ndops/built_in_ops.h"
#include "ndops/op_registrator.h"
#include "system/op_boilerplate.h"
