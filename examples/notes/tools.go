package main

import (
	"context"
	"errors"
	"fmt"

	"github.com/mcpsnap/mcpsnap/core"
)

// FindIn is the input of find-notes.
type FindIn struct {
	SearchText string `json:"searchText" jsonschema:"Text to look for, in any case. Empty matches every note."`
	Tag        string `json:"tag,omitempty" jsonschema:"Return only notes with this tag."`
	Limit      int    `json:"limit" jsonschema:"The most notes to return." default:"20" minimum:"1" maximum:"100"`
}

// FindOut is the output of find-notes.
type FindOut struct {
	Notes []Note `json:"notes"`
	Total int    `json:"total" jsonschema:"Counts every match, even past the limit."`
}

var findNotes = &core.Tool[FindIn, FindOut, *Store]{
	Name:        "find-notes",
	Description: "Finds notes whose text contains the search term, oldest first.",
	Hints:       core.ReadOnly | core.Idempotent,
	Run: func(_ context.Context, store *Store, in FindIn) (core.Result[FindOut], error) {
		notes := store.Find(in.SearchText, in.Tag)
		out := FindOut{Notes: notes[:min(in.Limit, len(notes))], Total: len(notes)}
		return core.Result[FindOut]{Text: fmt.Sprintf("Matching notes: %d.", out.Total), Data: out}, nil
	},
}

// AddIn is the input of add-notes.
type AddIn struct {
	Notes []Draft `json:"notes" jsonschema:"The notes to add, in order." minItems:"1" maxItems:"50"`
}

// A Draft is a note that has no id yet.
type Draft struct {
	Text string   `json:"text" jsonschema:"What the note says. No two notes may say the same." minLength:"1" maxLength:"2000"`
	Tags []string `json:"tags,omitempty" jsonschema:"Words to file the note under." maxItems:"10" minLength:"1" maxLength:"40"`
	Due  string   `json:"due,omitempty" jsonschema:"The day it is due, as YYYY-MM-DD." format:"date"`
}

// AddOut is the output of add-notes.
type AddOut = core.BatchResult[Note]

var addNotes = &core.Tool[AddIn, AddOut, *Store]{
	Name:        "add-notes",
	Description: "Adds notes. Each succeeds or fails on its own, so retry only those that failed.",
	Hints:       core.Additive,
	Run: func(ctx context.Context, store *Store, in AddIn) (core.Result[AddOut], error) {
		// One at a time, so that the ids follow the order of the request.
		done := 0.0
		out := core.Batch(ctx, in.Notes, 1, func(ctx context.Context, draft Draft) (Note, error) {
			note, err := store.Add(Note{Text: draft.Text, Tags: draft.Tags, Due: draft.Due})
			done++
			core.Progress(ctx, done, float64(len(in.Notes)), "Adding notes")
			return note, err
		})
		return core.Result[AddOut]{Text: fmt.Sprintf("Added %d of %d.", len(out.Succeeded), len(in.Notes)), Data: out}, nil
	},
}

// noDueDate is the word that clears a due date.
const noDueDate = "none"

// UpdateIn is the input of update-note.
type UpdateIn struct {
	ID   string    `json:"id" jsonschema:"The id that find-notes or add-notes gave."`
	Text *string   `json:"text" jsonschema:"Replaces what the note says." minLength:"1" maxLength:"2000"`
	Tags *[]string `json:"tags" jsonschema:"Replaces all the tags; [] removes them." maxItems:"10" minLength:"1" maxLength:"40"`
	Due  *string   `json:"due" jsonschema:"A new due day as YYYY-MM-DD, or \"none\" to remove it." pattern:"^(none|[0-9]{4}-[0-9]{2}-[0-9]{2})$"`
}

var updateNote = &core.Tool[UpdateIn, Note, *Store]{
	Name:        "update-note",
	Description: "Changes the given fields of a note, and leaves the others as they are.",
	Hints:       core.Destructive | core.Idempotent, // the old text is lost
	Run: func(_ context.Context, store *Store, in UpdateIn) (core.Result[Note], error) {
		note, err := store.Update(in.ID, in.apply)
		return core.Result[Note]{Text: "Updated the note.", Data: note}, err
	},
}

func (in UpdateIn) apply(note *Note) {
	if in.Text != nil {
		note.Text = *in.Text
	}
	if in.Tags != nil {
		note.Tags = *in.Tags
	}
	if in.Due != nil {
		note.Due = *in.Due
	}
	if note.Due == noDueDate {
		note.Due = ""
	}
}

// DeleteIn is the input of delete-note.
type DeleteIn struct {
	ID string `json:"id" jsonschema:"The id that find-notes or add-notes gave."`
}

// Confirmation is the form that the user fills in before a note is deleted.
type Confirmation struct {
	Confirm bool `json:"confirm" jsonschema:"Delete the note. This cannot be undone."`
}

// DeleteOut is the output of delete-note.
type DeleteOut struct {
	Deleted bool `json:"deleted" jsonschema:"False if the user chose to keep the note."`
}

var deleteNote = &core.Tool[DeleteIn, DeleteOut, *Store]{
	Name:        "delete-note",
	Description: "Asks the user to confirm, then deletes a note for good.",
	Hints:       core.Destructive | core.Idempotent,
	Run: func(ctx context.Context, store *Store, in DeleteIn) (core.Result[DeleteOut], error) {
		// Run may start over once the user has answered, so it only reads before it asks.
		note, err := store.Get(in.ID)
		if err != nil {
			return core.Result[DeleteOut]{}, err
		}
		answer, err := core.Ask[Confirmation](ctx, fmt.Sprintf("Delete the note %q?", note.Text))
		if err != nil && !errors.Is(err, core.ErrDeclined) {
			return core.Result[DeleteOut]{}, err
		}
		if !answer.Confirm {
			return core.Result[DeleteOut]{Text: "The user chose to keep the note."}, nil
		}
		return core.Result[DeleteOut]{Text: "Deleted the note.", Data: DeleteOut{Deleted: true}}, store.Delete(in.ID)
	},
}
