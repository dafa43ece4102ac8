b: job file
c: job file
d: job file
