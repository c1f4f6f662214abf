// Everything that an op's source file usually needs.
#pragma once

#include "ndops/context.h"
#include "ndops/declarable_op.h"
#include "ndops/dispatch.h"
#include "ndops/error.h"
#include "ndops/iterator.h"
#include "ndops/memory_pool.h"
#include "ndops/ndarray.h"
#include "ndops/op_macros.h"
#include "ndops/parallel.h"
#include "ndops/views.h"
