/* Hands a page of a picture from src/io to src/imaging, which do not know each other. */
#pragma once

#include "imaging/picture.h"
#include "io/picture.h"

_Static_assert((int)IMAGING_UINT8 == IO_UINT8 && (int)IMAGING_UINT16 == IO_UINT16 &&
                   (int)IMAGING_FLOAT32 == IO_FLOAT32,
               "the two layers number their samples alike");

/* Borrows the picture's memory. Its samples are not IO_FLOAT64. */
static inline imaging_picture common_page(const io_picture *picture, size_t page)
{
    return (imaging_picture){
        .width = picture->width,
        .height = picture->height,
        .channels = picture->channels,
        .sample = (imaging_sample)picture->sample,
        .alpha = picture->alpha,
        .counts = picture->metadata.measured,
        .data = io_picture_page(picture, page),
    };
}
