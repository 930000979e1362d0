/* Recognising text, which is no pattern however regular it is. Knows no OpenGL. */
#pragma once

#include "imaging/descreen/cut.h"

/* Whether a wave is the rhythm of lines of text, so that one half of it holds all the detail. */
bool imaging_is_writing(imaging *gpu, const imaging_picture *picture, imaging_point wave);

/* Whether most of the picture's fine detail is in lines of type, 6 to 20 pixels apart. */
bool imaging_is_small_type(imaging *gpu, const imaging_picture *picture);
