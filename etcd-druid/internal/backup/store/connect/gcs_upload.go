package connect

import (
	"bytes"
	"context"
	"encoding/json"
	"fmt"
	"io"
	"net/http"
	"net/url"
	"strconv"
)

func (b gcsBucket) put(ctx context.Context, name string, content *io.SectionReader) error {
	sum, err := digestText(content)
	if err != nil {
		return err
	}

	upload, err := b.beginUpload(ctx, name, sum, content.Size())
	if err != nil {
		return err
	}

	var offset int64
	for _, part := range split(content) {
		if err := b.putPart(ctx, upload, part, offset, content.Size(), sum); err != nil {
			b.abandon(ctx, upload)
			return err
		}

		offset += part.Size()
	}

	return nil
}

// beginUpload returns the URL of a resumable upload, which is as good as a credential.
func (b gcsBucket) beginUpload(ctx context.Context, name, sum string, size int64) (string, error) {
	description, err := json.Marshal(map[string]string{"name": name, "md5Hash": sum})
	if err != nil {
		return "", err
	}

	response, err := b.do(ctx, gcsCall{
		method: http.MethodPost,
		url:    b.server + "/upload/storage/v1/b/" + url.PathEscape(b.name) + "/o?uploadType=resumable&name=" + url.QueryEscape(name),
		header: http.Header{
			"Content-Type":            {"application/json"},
			"X-Upload-Content-Length": {strconv.FormatInt(size, 10)},
		},
		body: io.NewSectionReader(bytes.NewReader(description), 0, int64(len(description))),
	})
	if isMissing(err) {
		return "", errNoBucket
	}

	if err != nil {
		return "", err
	}
	defer response.Body.Close()

	upload, err := response.Location()
	if err != nil {
		return "", errGarbled
	}

	// An emulator or a private endpoint may name a host that cannot be reached from here.
	upload.Scheme = response.Request.URL.Scheme
	upload.Host = response.Request.URL.Host

	return upload.String(), nil
}

// putPart may be repeated: the store ignores bytes that it has already.
func (b gcsBucket) putPart(
	ctx context.Context, upload string, part *io.SectionReader, offset, total int64, sum string,
) error {
	last := offset + part.Size() - 1
	span := fmt.Sprintf("bytes %d-%d/%d", offset, last, total)
	if total == 0 {
		span = "bytes */0"
	}

	response, err := b.do(ctx, gcsCall{
		method: http.MethodPut,
		url:    upload,
		header: http.Header{"Content-Range": {span}},
		body:   part,
	})
	if err != nil {
		return err
	}
	defer response.Body.Close()

	if response.StatusCode == statusIncomplete {
		if last+1 == total || response.Header.Get("Range") != fmt.Sprintf("bytes=0-%d", last) {
			return errCutOff
		}

		return nil
	}

	var stored gcsObject
	if err = decode(response.Body, &stored); err == nil && (last+1 != total || stored.MD5Hash != "" && stored.MD5Hash != sum) {
		err = errAltered
	}

	return err
}

// abandon is a courtesy: an unfinished upload is never listed, and ends after a week.
func (b gcsBucket) abandon(ctx context.Context, upload string) {
	ctx, cancel := forCleanup(ctx)
	defer cancel()

	if response, err := b.send(ctx, gcsCall{method: http.MethodDelete, url: upload}); err == nil {
		_ = response.Body.Close()
	}
}
