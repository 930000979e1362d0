/* What makes a photograph the sample that the window and the page start with. */
#pragma once

#include "imaging/picture.h"

/* Lays three waves over an 8-bit picture, so that there is something to remove. */
void sample_add_interference(const imaging_picture *picture);
