#pragma once

/* Marks what libndops.so exports. Everything else in the library is hidden. */
#define NDOPS_API __attribute__((visibility("default")))
