package store

import (
	"errors"
	"fmt"
	"maps"
	"net/url"
	"path"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
)

const urlForms = "use file:///path, s3://bucket/prefix, gs://bucket/prefix or azblob://container/prefix"

// String returns the location as a URL that ParseURL accepts.
func (l Location) String() string {
	if l.Provider == Local {
		return l.localURL()
	}

	address := url.URL{Host: l.Container, Path: l.Prefix}

	var options []string

	switch l.Provider {
	case GCS:
		address.Scheme = "gs"
	case Azure:
		address.Scheme = "azblob"
	case S3:
		address.Scheme = "s3"
	default:
		address.Scheme = "s3"
		options = appendOption(options, "provider", string(l.Provider))
	}

	options = appendOption(options, "endpoint", l.Endpoint)
	options = appendOption(options, "region", l.Region)

	if l.PathStyle {
		options = appendOption(options, "pathStyle", "true")
	}

	address.RawQuery = strings.Join(options, "&")

	return address.String()
}

// localURL returns a file URL, or a plain path if the directory is relative.
func (l Location) localURL() string {
	dir := path.Join(filepath.ToSlash(l.Container), l.Prefix)
	if !path.IsAbs(dir) {
		return dir
	}

	address := url.URL{Scheme: "file", Path: dir}

	return address.String()
}

// appendOption appends name=value, unless the value is empty.
func appendOption(options []string, name, value string) []string {
	if value == "" {
		return options
	}

	// Colons and slashes are safe in a query, and an endpoint is hard to read if they are escaped.
	escaped := url.QueryEscape(value)
	escaped = strings.ReplaceAll(escaped, "%3A", ":")
	escaped = strings.ReplaceAll(escaped, "%2F", "/")

	return append(options, name+"="+escaped)
}

// ParseURL parses the address of the folder that holds v2/. A plain path is a Local store. The errors do not
// quote the URL, because it may contain a password.
func ParseURL(raw string) (Location, error) {
	raw = strings.TrimSpace(raw)
	if raw == "" {
		return Location{}, errors.New("the store's URL is empty; " + urlForms)
	}

	isURL := strings.Contains(raw, "://") || strings.HasPrefix(raw, "file:/")
	if !isURL {
		dir, err := filepath.Abs(raw)
		if err != nil {
			return Location{}, err
		}

		return Location{Provider: Local, Container: dir}, nil
	}

	parsed, err := url.Parse(raw)
	if err != nil {
		return Location{}, errors.New("the store's URL is malformed (write a % as %25); " + urlForms)
	}

	switch {
	case parsed.User != nil:
		return Location{}, errors.New(
			"the store's URL must hold no credentials; put them in a directory with a file for each key")
	case parsed.Fragment != "":
		return Location{}, errors.New("the store's URL has a #; write it as %23")
	case parsed.Scheme == "file":
		return parseFileURL(parsed)
	default:
		return parseBucketURL(parsed)
	}
}

func parseFileURL(parsed *url.URL) (Location, error) {
	isThisHost := parsed.Host == "" || parsed.Host == "localhost"
	isOnlyAPath := parsed.Path != "" && parsed.RawQuery == ""

	if !isThisHost || !isOnlyAPath {
		return Location{}, errors.New(
			"a file URL has three slashes and no options, as in file:///backups/store; a plain path works too")
	}

	dir := filepath.Clean(filepath.FromSlash(parsed.Path))

	return Location{Provider: Local, Container: dir}, nil
}

func parseBucketURL(parsed *url.URL) (Location, error) {
	location := Location{Container: parsed.Host, Prefix: CleanPrefix(parsed.Path)}

	switch parsed.Scheme {
	case "s3":
		location.Provider = S3
	case "gs", "gcs":
		location.Provider = GCS
	case "azblob", "abs":
		location.Provider = Azure
	default:
		return Location{}, fmt.Errorf(
			"the scheme %s:// is unsupported; %s, with ?endpoint=URL for a server of your own",
			parsed.Scheme, urlForms)
	}

	if location.Container == "" || parsed.Port() != "" {
		return Location{}, fmt.Errorf(
			"a bucket's name must follow %s://; a server's address belongs in ?endpoint=URL", parsed.Scheme)
	}

	// If both the prefix and an option are wrong, the user is told of both.
	prefixErr := CheckPrefix(location.Prefix)
	optionsErr := location.setOptions(parsed.RawQuery)

	if err := errors.Join(prefixErr, optionsErr); err != nil {
		return Location{}, err
	}

	return location, nil
}

func (l *Location) setOptions(rawQuery string) error {
	query, err := url.ParseQuery(rawQuery)
	if err != nil {
		return errors.New("the options of the store's URL are malformed; write them as ?endpoint=URL&region=NAME")
	}

	for _, name := range slices.Sorted(maps.Keys(query)) {
		if err := l.setOption(name, query.Get(name)); err != nil {
			return fmt.Errorf("the option %s of the store's URL: %w", name, err)
		}
	}

	return nil
}

var errUnknownOption = errors.New("is unknown; there is endpoint, and for s3:// also region, pathStyle and provider")

func (l *Location) setOption(name, value string) error {
	name = strings.ToLower(name)

	if name == "endpoint" {
		endpoint, err := CleanEndpoint(value)
		if err != nil {
			return err
		}

		l.Endpoint = endpoint

		return nil
	}

	if !l.Provider.usesS3Protocol() {
		return errUnknownOption
	}

	return l.setS3Option(name, value)
}

func (l *Location) setS3Option(name, value string) error {
	switch name {
	case "region":
		l.Region = value
	case "pathstyle", "s3forcepathstyle":
		pathStyle, err := strconv.ParseBool(value)
		if err != nil {
			return errors.New("must be true or false")
		}

		l.PathStyle = pathStyle
	case "provider":
		provider, err := ParseProvider(value)
		if err != nil {
			return err
		}

		if !provider.usesS3Protocol() {
			return errors.New("must be S3, ECS, OCS, OSS or COS")
		}

		l.Provider = provider
	default:
		return errUnknownOption
	}

	return nil
}
