// A value that is computed where it stands, although it waits for a later turn. A dialect may see to that.
#ifndef JCEED_SETTLED
#define JCEED_SETTLED(value) (value)
#endif
