package main

import (
	"errors"
	"strconv"
	"strings"
)

// Help texts that several commands share.
const (
	storeURLHelp = "the folder that contains v2/: a path, or a file://, s3://, gs:// or azblob:// URL"
	reportHelp   = "also write the result or the error to this file, such as /dev/termination-log"
)

// decimal is a flag for a whole number in base ten, which may contain commas or underscores. pflag's own integer flags
// would read a revision such as 00000042, copied from a snapshot's name, as octal.
type decimal int64

var digitSeparators = strings.NewReplacer("_", "", ",", "")

func (d *decimal) Type() string {
	return "int"
}

func (d *decimal) String() string {
	return strconv.FormatInt(int64(*d), 10)
}

func (d *decimal) Set(text string) error {
	digits := digitSeparators.Replace(strings.TrimSpace(text))

	value, err := strconv.ParseInt(digits, 10, 64)
	if err != nil {
		return errors.New("give a whole number")
	}

	*d = decimal(value)

	return nil
}

// optionalLimit returns the parser for a flag that sets *limit. Without the flag, *limit stays nil, which differs
// from a limit of zero.
func optionalLimit(limit **int) func(string) error {
	return func(text string) error {
		value, err := strconv.Atoi(strings.TrimSpace(text))
		if err != nil || value < 0 {
			return errors.New("give a whole number, 0 or more")
		}

		*limit = &value

		return nil
	}
}
