/* A relay: two passes in one dispatch, the second following the first through the cache. Each is
 * still a whole pass, so the slicer and the generator treat it as any other. */
#pragma once

#include "compute/pass.h"

/* The shared memory in which a group learns its work. */
enum { TF_TICKET_BYTES = 16 };

/* Words between the counts of a relay's progress, so that each has a sector to itself. */
enum { TF_COUNT_PITCH = 8 };

/* Makes a relay of two consecutive passes, by numbering their lines block by block. */
void tf_relay_join(tf_pass pair[2]);

/* Whether one program and one dispatch can hold both passes with their shapes. */
bool tf_relay_fits(const tf_pass pair[2], const tf_target *target);

/* Whether the second pass finds its input in the cache, however large the data is. */
bool tf_relay_is_close(const tf_pass *pass);

/* The groups that a relay's pass takes for one block. */
size_t tf_relay_groups(const tf_pass *pass);

/* The size of the buffer in which its groups count tickets and finished work. */
size_t tf_relay_progress_bytes(const tf_pass *pass);
