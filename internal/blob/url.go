package blob

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"net/url"
	"os"
	"slices"
	"strings"

	"github.com/dustin/go-humanize"
	"github.com/minio/minio-go/v7/pkg/credentials"
)

const (
	defaultEndpoint = "https://s3.amazonaws.com"
	defaultCache    = "128MiB"
)

// OpenURL opens the store at an address: s3://bucket/prefix, as docs/reference/server.md describes it, or the path of a
// folder, which it makes. No error shows a secret of the address.
func OpenURL(ctx context.Context, address string) (Store, error) {
	scheme, _, isURL := strings.Cut(address, "://")
	if !isURL && !strings.HasPrefix(strings.ToLower(address), "s3:") { // a slash too few must not make a folder
		if err := os.MkdirAll(address, 0o700); err != nil {
			return nil, fmt.Errorf("make the folder for blobs: %w", err)
		}
		return Files{Folder: address}, nil
	}
	if !strings.EqualFold(scheme, "s3") {
		return nil, errors.New("the blob store must be s3://BUCKET/PREFIX or the path of a folder")
	}
	place, err := parseS3(address)
	if err != nil {
		return nil, fmt.Errorf("the URL of the blob store: %w", err)
	}
	return openS3(ctx, place)
}

// s3Place is what an s3:// URL and the environment say.
type s3Place struct {
	endpoint               *url.URL
	region, bucket, prefix string
	credentials            *credentials.Credentials
	cacheBytes             uint64
}

var s3Options = []string{"endpoint", "region", "cache", "credentials"}

func parseS3(address string) (place s3Place, err error) {
	// The parser's errors quote the URL. A slash in a secret moves the rest of it, and the @, into the path.
	parsed, err := url.Parse(address)
	if err != nil || strings.Contains(parsed.Path+parsed.RawQuery, "@") || parsed.Fragment != "" {
		return place, errors.New("it is not of the form s3://[KEY:SECRET@]BUCKET/PREFIX?OPTIONS; " +
			"percent-encode / ? # @ and % in a secret")
	}
	if parsed.Host == "" || parsed.Port() != "" {
		return place, errors.New("a bucket must follow s3://; name the server with ?endpoint=https://HOST:PORT")
	}
	query, err := url.ParseQuery(parsed.RawQuery)
	if err != nil {
		return place, errors.New("its options must be NAME=VALUE, joined by &")
	}
	for name := range query {
		if !slices.Contains(s3Options, name) {
			return place, fmt.Errorf("there is no option %q; there are %s", name, strings.Join(s3Options, ", "))
		}
	}
	place.bucket, place.prefix = parsed.Host, strings.Trim(parsed.Path, "/")
	place.region = cmp.Or(query.Get("region"), os.Getenv("AWS_REGION"), os.Getenv("AWS_DEFAULT_REGION"))
	place.cacheBytes, err = humanize.ParseBytes(cmp.Or(query.Get("cache"), defaultCache))
	if err != nil || place.cacheBytes < minCacheBytes {
		return place, fmt.Errorf("cache must be a size of at least %s, such as %s",
			humanize.IBytes(minCacheBytes), defaultCache)
	}
	place.endpoint, err = parseEndpoint(cmp.Or(query.Get("endpoint"),
		os.Getenv("AWS_ENDPOINT_URL_S3"), os.Getenv("AWS_ENDPOINT_URL"), defaultEndpoint))
	if err != nil {
		return place, err
	}
	place.credentials, err = findCredentials(parsed.User, query.Get("credentials"))
	return place, err
}

func parseEndpoint(text string) (*url.URL, error) {
	if !strings.Contains(text, "://") {
		text = "https://" + text
	}
	endpoint, err := url.Parse(strings.TrimSuffix(text, "/"))
	isWeb := err == nil && (endpoint.Scheme == "https" || endpoint.Scheme == "http")
	if !isWeb || endpoint.Host == "" || endpoint.Path != "" {
		return nil, errors.New("endpoint must be https://HOST[:PORT] or http://HOST[:PORT], without a path")
	}
	return endpoint, nil
}

// findCredentials turns to the machine's metadata service only if source asks for that.
func findCredentials(user *url.Userinfo, source string) (*credentials.Credentials, error) {
	secret, _ := user.Password()
	switch {
	case source == "role" && user == nil:
		return credentials.NewIAM(""), nil
	case source != "":
		return nil, errors.New(`credentials can only be "role", in a URL without a key`)
	case user == nil:
		return credentials.NewChainCredentials([]credentials.Provider{
			&credentials.EnvAWS{}, &credentials.EnvMinio{}, &credentials.FileAWSCredentials{},
		}), nil
	case user.Username() == "" || secret == "":
		return nil, errors.New("give both parts of KEY:SECRET, or neither")
	}
	return credentials.NewStaticV4(user.Username(), secret, ""), nil
}
