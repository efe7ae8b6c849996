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

// String is the location as a URL that ParseURL accepts.
func (l Location) String() string {
	if l.Provider == Local {
		dir := path.Join(filepath.ToSlash(l.Container), l.Prefix)
		if !path.IsAbs(dir) {
			return dir
		}

		return (&url.URL{Scheme: "file", Path: dir}).String()
	}

	result := url.URL{Scheme: "s3", Host: l.Container, Path: l.Prefix}
	var query []string
	add := func(name, value string) {
		if value != "" {
			// These two are safe in a query, and an endpoint is unreadable without them.
			query = append(query, name+"="+strings.NewReplacer("%3A", ":", "%2F", "/").Replace(url.QueryEscape(value)))
		}
	}

	switch l.Provider {
	case S3:
	case GCS:
		result.Scheme = "gs"
	case Azure:
		result.Scheme = "azblob"
	default:
		add("provider", string(l.Provider))
	}

	add("endpoint", l.Endpoint)
	add("region", l.Region)

	if l.PathStyle {
		add("pathStyle", "true")
	}

	result.RawQuery = strings.Join(query, "&")

	return result.String()
}

// ParseURL reads the address of the folder that holds v2/. A plain path is a Local store. Its errors
// do not quote the URL, into which somebody may have put a password.
func ParseURL(raw string) (Location, error) {
	raw = strings.TrimSpace(raw)
	if raw == "" {
		return Location{}, errors.New("the store's URL is empty; " + urlForms)
	}

	if !strings.Contains(raw, "://") && !strings.HasPrefix(raw, "file:/") {
		dir, err := filepath.Abs(raw)
		return Location{Provider: Local, Container: dir}, err
	}

	parsed, err := url.Parse(raw)
	switch {
	case err != nil:
		return Location{}, errors.New("the store's URL is malformed (write a % as %25); " + urlForms)
	case parsed.User != nil:
		return Location{}, errors.New(
			"the store's URL must hold no credentials; put them in a directory with a file for each key")
	case parsed.Fragment != "":
		return Location{}, errors.New("the store's URL has a #; write it as %23")
	case parsed.Scheme == "file":
		return parseFileURL(parsed)
	}

	location := Location{Container: parsed.Host, Prefix: CleanPrefix(parsed.Path)}
	schemes := map[string]Provider{"s3": S3, "gs": GCS, "gcs": GCS, "azblob": Azure, "abs": Azure}
	location.Provider = schemes[parsed.Scheme]
	if location.Provider == "" {
		return Location{}, fmt.Errorf(
			"the scheme %s:// is unsupported; %s, with ?endpoint=URL for a server of your own",
			parsed.Scheme, urlForms)
	}

	if location.Container == "" || parsed.Port() != "" {
		return Location{}, fmt.Errorf(
			"a bucket's name must follow %s://; a server's address belongs in ?endpoint=URL", parsed.Scheme)
	}

	if err := errors.Join(CheckPrefix(location.Prefix), location.setOptions(parsed.RawQuery)); err != nil {
		return Location{}, err
	}

	return location, nil
}

func parseFileURL(parsed *url.URL) (Location, error) {
	if parsed.Host != "" && parsed.Host != "localhost" || parsed.Path == "" || parsed.RawQuery != "" {
		return Location{}, errors.New(
			"a file URL has three slashes and no options, as in file:///backups/store; a plain path works too")
	}

	return Location{Provider: Local, Container: filepath.Clean(filepath.FromSlash(parsed.Path))}, nil
}

func (l *Location) setOptions(rawQuery string) error {
	query, err := url.ParseQuery(rawQuery)
	if err != nil {
		return errors.New("the options of the store's URL are malformed; write them as ?endpoint=URL&region=NAME")
	}

	isS3 := l.Provider == S3
	for _, name := range slices.Sorted(maps.Keys(query)) {
		option := strings.ToLower(name)
		value := query.Get(name)
		switch {
		case option == "endpoint":
			l.Endpoint, err = CleanEndpoint(value)
		case isS3 && option == "region":
			l.Region = value
		case isS3 && (option == "pathstyle" || option == "s3forcepathstyle"):
			l.PathStyle, err = strconv.ParseBool(value)
			if err != nil {
				err = errors.New("must be true or false")
			}
		case isS3 && option == "provider":
			l.Provider, err = ParseProvider(value)
			if err == nil && !l.Provider.SpeaksS3() {
				err = errors.New("must be S3, ECS, OCS, OSS or COS")
			}
		default:
			err = errors.New("is unknown; there is endpoint, and for s3:// also region, pathStyle and provider")
		}

		if err != nil {
			return fmt.Errorf("the option %s of the store's URL: %w", name, err)
		}
	}

	return nil
}

// CleanEndpoint makes a server's address a URL with no slash at its end. A bare host means https.
func CleanEndpoint(endpoint string) (string, error) {
	endpoint = strings.TrimSpace(endpoint)
	if !strings.Contains(endpoint, "://") {
		endpoint = "https://" + endpoint
	}

	parsed, err := url.Parse(endpoint)
	switch {
	case err != nil || parsed.Hostname() == "" || parsed.Scheme != "http" && parsed.Scheme != "https":
		return "", errors.New("must be an http or https URL such as https://s3.example:9000")
	case parsed.User != nil || parsed.RawQuery != "" || parsed.Fragment != "":
		return "", errors.New("must be a server's URL alone, with no credentials or query")
	}

	return strings.TrimRight(parsed.String(), "/"), nil
}
