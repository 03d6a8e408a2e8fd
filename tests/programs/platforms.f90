! Counts the platforms. Built with -ffpe-trap, it unmasks exceptions as Free Pascal does.
program platforms
  use iso_c_binding
  implicit none
  interface
    integer(c_int) function clGetPlatformIDs(room, list, count) bind(c, name='clGetPlatformIDs')
      import
      integer(c_int), value :: room
      type(c_ptr), value :: list
      integer(c_int) :: count
    end function
  end interface
  integer(c_int) :: count

  if (clGetPlatformIDs(0, c_null_ptr, count) /= 0) stop 2
  print *, count
end program
