package serve

import (
	"archive/zip"
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"

	"github.com/skerry-ea/skerry/internal/cli"
	"github.com/skerry-ea/skerry/internal/runfolder"
	"github.com/skerry-ea/skerry/internal/statuspage"
)

// Fetch copies the files of a run that has ended into a folder. It writes over no file that differs.
// It returns the absolute path of the run's report, or nothing if the run has none.
func (r *Remote) Fetch(ctx context.Context, id, folder string) (report string, err error) {
	archive, err := r.files(ctx, id)
	if err != nil {
		return "", err
	}
	if err := extract(archive, folder); err != nil {
		return "", err
	}
	if _, err := fs.Stat(archive, runfolder.ReportFile); err == nil {
		report = cli.Absolute(filepath.Join(folder, runfolder.ReportFile))
	}
	return report, nil
}

func (r *Remote) files(ctx context.Context, id string) (*zip.Reader, error) {
	c, err := r.reader()
	if err := errors.Join(checkID(id), err); err != nil {
		return nil, err
	}
	response, err := r.send(ctx, call{path: runPath(id, "files"), limit: statuspage.TransferLimit}, c)
	if err != nil {
		return nil, err
	}
	defer response.Body.Close()
	data, err := io.ReadAll(response.Body)
	if err != nil {
		return nil, err
	}
	archive, err := zip.NewReader(bytes.NewReader(data), int64(len(data)))
	if err != nil {
		return nil, fmt.Errorf("the server could not send all the run's files: %w", err)
	}
	return archive, nil
}

func extract(archive *zip.Reader, folder string) error {
	files := map[string][]byte{}
	for _, file := range archive.File {
		content, err := fs.ReadFile(archive, file.Name) // It opens no name that leads out of a folder.
		if err != nil {
			return err
		}
		to := filepath.Join(folder, file.Name)
		if old, err := os.ReadFile(to); err == nil && !bytes.Equal(old, content) {
			return cli.Refuse("%s is there already, and is not this run's; give another --out", to)
		}
		files[to] = content
	}
	for to, content := range files {
		if err := os.MkdirAll(filepath.Dir(to), 0o777); err != nil {
			return err
		}
		if err := os.WriteFile(to, content, 0o666); err != nil {
			return err
		}
	}
	return nil
}
