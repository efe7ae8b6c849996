package connect

import (
	"context"
	"encoding/json"
	"io"
	"net/http"
	"net/url"
	"strconv"
	"time"

	"github.com/quartet-operators/quartet/etcd-druid/internal/backup/store"
)

type gcsPage struct {
	Kind, NextPageToken string
	Items               []gcsObject
}

type gcsObject struct {
	Name, MD5Hash           string
	Size                    json.Number
	Metadata                map[string]string
	RetentionExpirationTime time.Time
}

func (b gcsBucket) objects() string {
	return b.server + "/storage/v1/b/" + url.PathEscape(b.name) + "/o"
}

func (b gcsBucket) list(ctx context.Context, prefix string) (objects []store.Object, err error) {
	for query := (url.Values{"prefix": {prefix}, "maxResults": {strconv.Itoa(int(b.pageSize))}}); ; {
		page, err := b.page(ctx, query)
		if err != nil {
			return nil, err
		}

		for _, item := range page.Items {
			size, _ := item.Size.Int64() // An emulator leaves a zero out.
			object := store.Object{Key: item.Name, Size: size, LockedUntil: item.RetentionExpirationTime}
			for name, value := range item.Metadata {
				object.Excluded = object.Excluded || excludes(name, value)
			}

			objects = append(objects, object)
		}

		if page.NextPageToken == "" {
			return objects, nil
		}

		if page.NextPageToken == query.Get("pageToken") {
			return nil, errGarbled
		}

		query.Set("pageToken", page.NextPageToken)
	}
}

func (b gcsBucket) page(ctx context.Context, query url.Values) (page gcsPage, err error) {
	response, err := b.do(ctx, gcsCall{method: http.MethodGet, url: b.objects() + "?" + query.Encode()})
	if isMissing(err) {
		return page, errNoBucket
	}

	if err != nil {
		return page, err
	}
	defer response.Body.Close()

	if err = decode(response.Body, &page); err == nil && page.Kind != "storage#objects" {
		err = errGarbled
	}

	return page, err
}

func (b gcsBucket) open(ctx context.Context, name string) (io.ReadCloser, error) {
	return b.onObject(ctx, http.MethodGet, name, "?alt=media")
}

func (b gcsBucket) remove(ctx context.Context, name string) error {
	body, err := b.onObject(ctx, http.MethodDelete, name, "")
	if err != nil {
		return err
	}

	return body.Close()
}

func (b gcsBucket) onObject(ctx context.Context, method, name, query string) (io.ReadCloser, error) {
	response, err := b.do(ctx, gcsCall{method: method, url: b.objects() + "/" + url.PathEscape(name) + query})
	if isMissing(err) {
		// The answer is the same if it is the bucket that is missing.
		_, err = b.page(ctx, url.Values{"prefix": {name}, "maxResults": {"1"}})
		if err == nil {
			err = store.ErrNotFound
		}
	}

	if err != nil {
		return nil, err
	}

	return response.Body, nil
}
