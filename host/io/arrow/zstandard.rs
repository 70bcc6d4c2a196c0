//! Reads Parquet, also with Zstandard. The crate's own codec for that is C, so such columns are
//! unpacked here, to the end of the file's bytes, and the metadata is pointed at the copies.

use std::io::{Read, Write};
use std::sync::Arc;

use bytes::Bytes;
use parquet::arrow::arrow_reader::{
    ArrowReaderMetadata, ParquetRecordBatchReader, ParquetRecordBatchReaderBuilder,
};
use parquet::basic::Compression;
use parquet::column::page::{CompressedPage, Page, PageWriter};
use parquet::errors::{ParquetError, Result};
use parquet::file::metadata::ParquetMetaDataReader;
use parquet::file::serialized_reader::SerializedPageReader;
use parquet::file::writer::{SerializedPageWriter, TrackedWrite};
use ruzstd::decoding::StreamingDecoder;

const BATCH_ROWS: usize = 1 << 16;

pub(super) fn parquet_reader(file: Bytes) -> Result<ParquetRecordBatchReader> {
    let mut metadata = ParquetMetaDataReader::new().parse_and_finish(&file)?.into_builder();
    let (mut groups, mut all) = (metadata.take_row_groups(), TrackedWrite::new(Vec::new()));
    all.write_all(&file)?;
    for group in &mut groups {
        let (rows, chunks) = (group.num_rows() as usize, group.columns_mut().iter_mut());
        for chunk in chunks.filter(|it| matches!(it.compression(), Compression::ZSTD(_))) {
            let plain = || chunk.clone().into_builder().set_compression(Compression::UNCOMPRESSED);
            let start = all.bytes_written() as i64;
            for page in
                SerializedPageReader::new(Arc::new(file.clone()), &plain().build()?, rows, None)?
            {
                let page = unpacked(page?)?;
                let size = page.buffer().len();
                SerializedPageWriter::new(&mut all).write_page(CompressedPage::new(page, size))?;
            }
            let copy = plain().set_dictionary_page_offset(None).set_data_page_offset(start);
            *chunk = copy.set_total_compressed_size(all.bytes_written() as i64 - start).build()?;
        }
    }
    let metadata = metadata.set_row_groups(groups).build();
    let metadata = ArrowReaderMetadata::try_new(metadata.into(), Default::default())?;
    let all = Bytes::from(all.into_inner()?);
    ParquetRecordBatchReaderBuilder::new_with_metadata(all, metadata)
        .with_batch_size(BATCH_ROWS)
        .build()
}

fn unpacked(mut page: Page) -> Result<Page> {
    let (buf, levels) = match &mut page {
        Page::DataPage { buf, .. } | Page::DictionaryPage { buf, .. } => (buf, 0),
        Page::DataPageV2 { is_compressed: false, .. } => return Ok(page),
        // Its levels come first, and are never packed.
        Page::DataPageV2 { buf, def_levels_byte_len, rep_levels_byte_len, .. } => {
            (buf, *def_levels_byte_len as usize + *rep_levels_byte_len as usize)
        }
    };
    let (mut plain, mut frames) = (buf[..levels].to_vec(), &buf[levels..]);
    while !frames.is_empty() {
        let frame = StreamingDecoder::new(&mut frames);
        frame.map_err(|error| ParquetError::External(error.into()))?.read_to_end(&mut plain)?;
    }
    *buf = plain.into();
    Ok(page)
}
