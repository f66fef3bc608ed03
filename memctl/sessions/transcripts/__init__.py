"""Reading other programs' transcripts and exports. Nothing here touches the store."""
