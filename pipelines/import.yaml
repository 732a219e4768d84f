description: Store documents with the annotations that they bring, and add nothing.
steps: []
