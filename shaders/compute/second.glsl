// The second pass of a relay comes from the same files as the first, under other names.

#define slice second_slice
#define take_digits second_take_digits
#define find_line second_find_line
#define take_seat second_take_seat
#define line_number second_line_number
#define twiddle second_twiddle
#define chirp second_chirp
#define read_halves second_read_halves
#define write_halves second_write_halves
#define read_pair second_read_pair
#define write_pair second_write_pair
#define run_pass second_run_pass

#define input_block second_input_block
#define input_data second_input_data
#define input_base second_input_base
#define input_aim second_input_aim
#define input_position second_input_position
#define input_holds second_input_holds
#define input_strip_address second_input_strip_address
#define input_address second_input_address
#define input_read second_input_read

#define output_block second_output_block
#define output_data second_output_data
#define output_base second_output_base
#define output_aim second_output_aim
#define output_position second_output_position
#define output_holds second_output_holds
#define output_strip_address second_output_strip_address
#define output_address second_output_address
#define output_write second_output_write
