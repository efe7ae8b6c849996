package member

import "strconv"

// ID identifies a member or a cluster. It is written in hexadecimal, as etcdctl shows it.
type ID uint64

func (id ID) String() string {
	return strconv.FormatUint(uint64(id), 16)
}

// MarshalText implements encoding.TextMarshaler.
func (id ID) MarshalText() ([]byte, error) {
	return []byte(id.String()), nil
}

// UnmarshalText implements encoding.TextUnmarshaler.
func (id *ID) UnmarshalText(text []byte) error {
	value, err := strconv.ParseUint(string(text), 16, 64)
	if err != nil {
		return err
	}

	*id = ID(value)

	return nil
}
